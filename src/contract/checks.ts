/** The checks of a dataset, as the window sees them. */
export type ChecksApi = object
