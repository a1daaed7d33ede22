import { formatPrice } from "./cart.js";

export function checkout(cart, region, pay) {
  const cents = cart.sum(region);
  pay(cents);
  return `Paid ${formatPrice(cents)}`;
}
