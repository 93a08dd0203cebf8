/** Registers an element, unless this is a server or another copy of the package already has. */
export function define(name: string): (element: CustomElementConstructor) => void {
  return (element) => {
    if (typeof document !== 'undefined' && !customElements.get(name)) customElements.define(name, element);
  };
}
