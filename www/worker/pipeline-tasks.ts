/** Worker tasks behind the Pipeline panel. */
export const pipelineTasks = {};
