export { addResidual, blurStep, raiseGain, turningEnergy, weighResidual } from "./blend";
export { toneProducts, weighTone } from "./contrast";
export { convolveRows } from "./convolution";
export { blendPhasors, finishPhasors } from "./finish";
export { binDifferences, leakSums, measurePatch } from "./noise";
export { hasGaps, keepSignal, phaseDeviation, zeroGaps } from "./pixels";
export { poolRing, startBrightness, startPhasors } from "./rings";
export { stencilStep } from "./stencil";
