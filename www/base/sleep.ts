/** With no time given, it only ends the current task. */
export const sleep = (milliseconds = 0): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));
