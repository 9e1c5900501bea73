// The headings under which the help and the app list options.
export const MEASUREMENT = "Measurement";
export const CURVES = "Reading and fitting the curves";
export const MEDIUM = "Slabs and layers";
