import type { NamedCalibration } from "./calibration.js";
import { print, printTable } from "./terminal.js";

export function printCalibration({ curve, sets, groups }: NamedCalibration): void {
  const power = (rate: number) => rate.toExponential(0);
  const found = (rate: number | null) => (rate ? rate.toExponential(1) : `${rate ?? "-"}`);
  const used = sets.filter(({ calibrated }) => calibrated);
  const lowest = Math.max(...used.map(({ measuredRate }) => measuredRate));
  const most = Math.min(...used.map(({ measuredSamples }) => measuredSamples));
  print("Thresholds, by samples enrolled and false match rate. * is extrapolated for at least one set.");
  printTable([
    ["Samples", ...curve.rates.map((rate) => `${power(rate)} `)],
    ...curve.rows.map(({ samples, thresholds }, row) => [
      row === curve.rows.length - 1 ? "many" : `${samples}`,
      ...curve.rates.map((rate, i) => `${thresholds[i]?.toPrecision(3)}${rate < lowest || samples > most ? "*" : " "}`),
    ]),
  ]);
  print(
    curve.crowd
      ? "Faces that lie where strangers crowd together get tighter ones."
      : "There are too few people to find where strangers crowd together, so masked and dark faces set the thresholds for\neveryone, and few true pairs will match. Bring more people, or add --crowd.",
  );
  print();
  print('False matches at the thresholds for 1e-4. "Unseen" is under a curve made without that set.');
  print('"Accepted" is the share of pairs of photos of one person that match.');
  printTable([
    ["Set", "People", "Photos", "Copies", "Measured to", "False matches", "Unseen", "Accepted"],
    ...[...sets, ...groups].map((set) => [
      set.calibrated ? set.name : `${set.name} (only checked)`,
      ...[set.people, set.photos, set.duplicates, power(set.measuredRate)].map(String),
      ...[set.falseMatchRate, set.unseenRate].map(found),
      set.accepted === null ? "-" : `${(100 * set.accepted).toFixed(1)}%`,
    ]),
  ]);
  print();
  print("The nearest photos of different people. If a pair shows one person, fix the label and run again.");
  for (const { photos, distance } of sets.flatMap(({ lookAlikes }) => lookAlikes)) {
    print(`${distance.toFixed(3)}  ${photos.join("  ")}`);
  }
  print();
}
