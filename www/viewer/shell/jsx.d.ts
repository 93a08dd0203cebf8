/** The two elements in JSX. React's types gain them, and nothing here needs React to be installed. */
import type { Logs } from '../../lib/logs/types.js';
import type { TensorChartElement, TensorPaneElement, View } from './elements.js';

interface LogsProps {
  src?: string | undefined;
  logs?: Logs | undefined;
  theme?: 'light' | 'dark' | undefined;
  onlogschange?: ((event: Event) => void) | undefined;
}

/** What `<tensor-pane>` takes, beside the attributes of every element. */
export interface TensorPaneProps extends LogsProps {
  view?: Partial<View> | undefined;
  onviewchange?: ((event: CustomEvent<View>) => void) | undefined;
}

/** What `<tensor-chart>` takes, beside the attributes of every element. */
export interface TensorChartProps extends LogsProps {
  tag: string;
  runs?: string | undefined;
  x?: string | undefined;
  smoothing?: number | string | undefined;
  logY?: boolean | undefined;
  'log-y'?: boolean | '' | undefined;
}

/* eslint-disable @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unused-vars
   -- Declarations merge only if they have the shape of React's own. */
// eslint-disable-next-line @typescript-eslint/ban-ts-comment -- It is an error only in some projects.
// @ts-ignore Where React is installed without its types, there is nothing to add to.
declare module 'react' {
  // These two merge with React's where it is installed, and are empty where it is not.
  interface HTMLAttributes<T> {}
  interface ClassAttributes<T> {}

  namespace JSX {
    interface IntrinsicElements {
      'tensor-pane': TensorPaneProps & HTMLAttributes<TensorPaneElement> & ClassAttributes<TensorPaneElement>;
      'tensor-chart': TensorChartProps & HTMLAttributes<TensorChartElement> & ClassAttributes<TensorChartElement>;
    }
  }
}
