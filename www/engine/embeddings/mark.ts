/** Only where a path matches this are embeddings looked for, and the code for that loaded. */
export const EMBEDDING_MARK = /(\.pbtxt|-embeddings|\.npy|\/tensors\.tsv)$/i;
