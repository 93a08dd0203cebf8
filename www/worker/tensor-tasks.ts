/** Worker tasks behind the Compare and Splits panels. */
export const tensorTasks = {};
