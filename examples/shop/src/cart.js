import { rateFor } from "./tax.js";

/** Shows cents as a price. */
export function formatPrice(cents) {
  return `$${(cents / 100).toFixed(2)}`;
}

export class Cart {
  items = [];

  add(item) {
    this.items.push(item);
  }

  sum(region) {
    const net = this.items.reduce((cents, item) => cents + item.cents, 0);
    return net * (1 + rateFor(region));
  }
}
