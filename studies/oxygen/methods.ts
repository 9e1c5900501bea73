// Every method beside the best Gaussian blur, on retinas and on scenes that do not suit `edge`.
import { renderFigure, type MapPanel } from "../../src/figures/index.js";
import { retinaPhantom } from "../../src/lifetime/phantoms/index.js";
import {
  bestBlur,
  errorBarScores,
  meanError,
  SCENES,
  spotContrasts,
} from "../../test/support/oxygen-scenes.js";
import { table } from "../support/tables.js";
import { acquire, percent, type Acquisition } from "./common.js";

type Named = [name: string, acquisition: Acquisition];

const METHODS = ["ls", "rls", "edge"] as const;
const HEADINGS = ["`ls`", "`rls`", "Best blur", "`edge`"];
const DETAIL = { left: 250, top: 60, width: 240, height: 200 };

function retinaCases([at15, at20, at25]: Acquisition[]): Named[] {
  const { truth } = at20;
  return [
    ["15 dB", at15],
    ["20 dB", at20],
    ["25 dB", at25],
    ["30 dB", acquire(truth, { snrDb: 30 })],
    ["20 dB, shot noise", acquire(truth, { noise: "shot" })],
    ["20 dB, correlated noise", acquire(truth, { noise: "correlated" })],
    ...[2, 3, 4].map((seed): Named => [
      `20 dB, retina ${seed}`,
      acquire(retinaPhantom({ seed }), { seed }),
    ]),
  ];
}

const sceneCases = (): Named[] => [
  ["A ramp from 15 to 70 mmHg", acquire(SCENES.ramp())],
  ["The same under correlated noise", acquire(SCENES.ramp(), { noise: "correlated" })],
  ["Bumps of ±10 mmHg, 70 pixels apart", acquire(SCENES.bumps())],
  ["The same under correlated noise", acquire(SCENES.bumps(), { noise: "correlated" })],
  ["The same under a texture of brightness", acquire(SCENES.texture())],
  ["Bumps from 2 to 10 mmHg", acquire(SCENES.low())],
  ["Ripples of ±8 mmHg, 24 pixels apart", acquire(SCENES.ripples())],
  ["2-pixel vessels at a quarter of the brightness", acquire(SCENES.thin())],
  ["The same at half, in tissue at 25 mmHg", acquire(SCENES.dark())],
  ["The same at 14 dB, which is the tissue's 20 dB", acquire(SCENES.dark(), { snrDb: 14 })],
  ["Spots of 20 mmHg in 45", acquire(SCENES.spots())],
];

/** Each method's error, and how true its error bars are. */
async function compare(cases: Named[]) {
  const rows = [];
  for (const [name, { truth, stack, maps }] of cases) {
    const results = [];
    for (const method of METHODS) {
      const { po2, sd } = await maps({ method });
      results.push({ error: meanError(po2, truth), ...errorBarScores(po2, sd, truth) });
    }
    const [ls, rls, edge] = results;
    rows.push({
      errors: [name, ls.error, rls.error, bestBlur(stack, truth).error, edge.error],
      bars: [name, ...results.map(({ coverage }) => percent(coverage)), edge.ranking.toFixed(1)],
      coverage: percent(edge.coverage),
    });
  }
  return rows;
}

async function everyMap({ stack, truth, maps }: Acquisition) {
  return {
    "`ls`": (await maps({ method: "ls" })).po2,
    "`rls`": (await maps({ method: "rls" })).po2,
    "Best blur": bestBlur(stack, truth).po2,
    "`edge`": (await maps({ method: "edge" })).po2,
  };
}

async function spotTable(): Promise<string> {
  const maps = Object.entries(await everyMap(acquire(SCENES.spots()))).slice(1);
  const rows = maps.map(([name, po2]) => [name, ...spotContrasts(po2).map(percent)]);
  return table(["Method", "3×3 pixels", "5×5", "9×9"], rows);
}

async function sideBySide(retina: Acquisition): Promise<Uint8Array> {
  const { left, top, width, height } = DETAIL;
  const { "`ls`": ls, "`rls`": rls, ...rest } = await everyMap(retina);
  const iterative = (await retina.maps({ method: "rls-iterative" })).po2;
  const maps = { Truth: retina.truth.po2.data, ls, "rls-iterative": iterative, rls, ...rest };
  const panels = Object.entries(maps).map(([name, po2]): MapPanel => {
    const data = Float32Array.from(
      { length: width * height },
      (_, i) => po2[(top + Math.floor(i / width)) * retina.stack.width + left + (i % width)],
    );
    return {
      kind: "map",
      title: name.replaceAll("`", ""),
      image: { data, width, height },
      label: "pO₂ (mmHg)",
      range: [15, 65],
      x: { label: "x (pixels)", origin: left },
      y: { label: "y (pixels)", origin: top },
    };
  });
  return renderFigure({ panels, panelWidth: width, scale: 1 });
}

/** `retinas` are at 15, 20 and 25 dB. */
export async function methodStudies(retinas: Acquisition[]) {
  const onRetinas = await compare(retinaCases(retinas));
  const onScenes = await compare(sceneCases());
  return {
    tables: {
      "oxygen-methods": table(
        ["Retina", ...HEADINGS],
        onRetinas.map(({ errors }) => errors),
      ),
      "oxygen-scenes": table(
        ["Scene", ...HEADINGS, "`edge`'s coverage"],
        onScenes.map(({ errors, coverage }) => [...errors, coverage]),
      ),
      "oxygen-spots": await spotTable(),
      "oxygen-coverage": table(
        ["Retina", "`ls`", "`rls`", "`edge`", "`edge`'s ranking"],
        onRetinas.map(({ bars }) => bars),
      ),
    },
    figures: { "oxygen-maps": await sideBySide(retinas[1]) },
  };
}
