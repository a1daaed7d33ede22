export interface Item {
  name: string;
  cents: number;
}

/** Shows cents as a price. */
export function formatPrice(cents: number): string {
  return `$${(cents / 100).toFixed(2)}`;
}

export class Cart {
  items: Item[] = [];

  add(item: Item): void {
    this.items.push(item);
  }
}
