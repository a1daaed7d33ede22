const RATES = { north: 0.2, south: 0.1 };

export function rateFor(region) {
  return RATES[region] ?? 0;
}
