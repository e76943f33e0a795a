/** Defines a tag once, so that a page which loads the script twice keeps working. */
export function define(tag: string, element: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, element);
}
