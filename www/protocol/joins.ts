/** Runs that are the jobs of one training, earliest first. A query that gives them may name them as one run. */
export type Joins = readonly (readonly string[])[];

export const joinedName = (jobs: readonly string[]): string => jobs.join(' + ');
