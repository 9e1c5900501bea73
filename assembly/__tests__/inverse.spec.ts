import { exponential, logarithm } from "../inverse/elementary";
import { mediumFromContrasts } from "../inverse/image";
import { addLinkForces, weighLinks } from "../inverse/prior";

function at<T>(array: StaticArray<T>): usize {
  return changetype<usize>(array);
}

describe("the prior", () => {
  it("is half the squared step where p is 2", () => {
    const image: StaticArray<f64> = [0, 0, 3, 1, 3, 1];
    const labels: StaticArray<i32> = [0, 0, 0];
    const nodeWeights: StaticArray<f64> = [0, 0, 0];
    const stiffness = new StaticArray<f64>(6);
    const diagonal = new StaticArray<f64>(6);
    const value = weighLinks(
      at(stiffness),
      at(diagonal),
      at(image),
      at(labels),
      at(nodeWeights),
      3,
      1,
      1,
      1,
      0,
      0,
      1,
      2,
      0,
      2,
      0.5,
    );
    expect(value).toBe(5.5);
    expect(diagonal.join(" ")).toBe("1.0 2.0 2.0 4.0 1.0 2.0");
  });

  it("pulls the two ends of a link equally and oppositely", () => {
    const image: StaticArray<f64> = [0, 0, 3, 1];
    const stiffness: StaticArray<f64> = [1, 2, 0, 0];
    const forces = new StaticArray<f64>(4);
    addLinkForces(at(forces), at(image), at(stiffness), 1, 2);
    expect(forces.join(" ")).toBe("-3.0 -2.0 3.0 2.0");
  });
});

describe("contrasts", () => {
  it("add above the baseline, and multiply below it", () => {
    const contrasts: StaticArray<f64> = [2, -Math.LN2];
    const planes = new StaticArray<f64>(2);
    const slopes = new StaticArray<f64>(2);
    mediumFromContrasts(at(planes), at(planes) + 8, at(slopes), at(contrasts), 5, 8, 1);
    expect(planes[0]).toBe(15);
    expect(planes[1]).toBeCloseTo(4, 10);
  });

  it("have a logarithm that undoes the exponential", () => {
    const back = logarithm(exponential(f64x2(-30.25, 7.5)));
    expect(f64x2.extract_lane(back, 0)).toBeCloseTo(-30.25, 10);
    expect(f64x2.extract_lane(back, 1)).toBeCloseTo(7.5, 10);
  });
});
