export function plainText(text: string): Node {
  return Object.assign(document.createElement('pre'), { textContent: text });
}
