import { html, type TemplateResult } from 'lit';

/** What to do about an embedding that has no file of its own. */
export function renderCheckpointAdvice(name: string): TemplateResult {
  const variable = name === '(unnamed)' ? 'reader.get_variable_to_shape_map() has its name' : name;
  const script = [
    'import numpy as np, tensorflow as tf',
    'LOG_DIR = "."  # the folder of projector_config.pbtxt',
    'reader = tf.train.load_checkpoint(LOG_DIR)',
    `vectors = reader.get_tensor(${JSON.stringify(variable)})`,
    'np.savetxt(f"{LOG_DIR}/vectors.tsv", vectors, delimiter="\\t")',
  ];
  return html`<div class="card stack" role="status">
    <span>This embedding is kept in a TensorFlow checkpoint, which tensorpane does not read. Export it:</span>
    <pre tabindex="0">${script.join('\n')}</pre>
    <span>Then add <code>tensor_path: "vectors.tsv"</code> to its entry in <code>projector_config.pbtxt</code>.</span>
  </div>`;
}
