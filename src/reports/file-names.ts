// The outputs that several commands write, and that a study reads back or links to.
export const REGIONS_FILE = "regions.csv";
export const REPORT_FILE = "report.html";
