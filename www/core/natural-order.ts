import { metricsCore } from './metrics.js';

export function sortNaturally<Item>(items: readonly Item[], nameOf: (item: Item) => string = String): Item[] {
  const order = metricsCore().naturalOrder(items.map(nameOf)) as number[];
  return order.map((index) => items[index]);
}
