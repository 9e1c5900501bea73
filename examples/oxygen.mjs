// Maps pO2 from a stack with the library, and saves the map.
// Usage: node oxygen.mjs STACK DARK_COUNTS MAP.tif
import { openAsBlob } from "node:fs";
import { writeFile } from "node:fs/promises";
import { estimateOxygen } from "lumitau";
import { encodeTiff, openSeries, sourceFromBlob } from "lumitau/io";

const [stackPath, darkCounts, mapPath] = process.argv.slice(2);

const series = await openSeries([sourceFromBlob(stackPath, await openAsBlob(stackPath))]);
const { po2, field, warnings } = await estimateOxygen(await series.readPoint(0), {
  frequencyHz: 1600,
  phaseOffsetDegrees: 0, // Use your own instrument's phase, or a reference.
  probe: { tau0Seconds: 637e-6, kq: 381 }, // Use your own probe's constants.
  dark: Number(darkCounts),
});

await writeFile(mapPath, encodeTiff(po2, { pixelSize: series.pixelSize }));
for (const warning of warnings) console.warn(warning);
console.log(`${po2.width}x${po2.height} pixels, field ${field.po2MmHg.toFixed(1)} mmHg`);
