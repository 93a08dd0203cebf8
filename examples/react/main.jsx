import { StrictMode, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { createLogs } from 'tensorpane';
import 'tensorpane/viewer';

/** Opens a URL for as long as the component is there. */
function useLogs(src) {
  const [state, setState] = useState({});
  useEffect(() => {
    const logs = createLogs();
    let current = true;
    logs
      .add(src)
      .then(() => logs.runs())
      .then(
        (runs) => current && setState({ logs, runs }),
        (error) => current && setState({ error }),
      );
    return () => {
      current = false;
      logs.close();
    };
  }, [src]);
  return state;
}

function Dashboard({ src }) {
  const { logs, runs, error } = useLogs(src);
  const [view, setView] = useState({});
  if (!logs) return <p>{error?.message ?? 'Loading…'}</p>;
  return (
    <>
      <h1>{runs.length} runs</h1>
      <tensor-chart logs={logs} tag="client_work/train/loss" log-y="" style={{ height: 220 }} />
      <p>
        Open tab: {view.tab || 'automatic'}{' '}
        <button onClick={() => setView({ tab: 'tag:client_work' })}>Reset view</button>
      </p>
      <tensor-pane logs={logs} view={view} onviewchange={(event) => setView(event.detail)} style={{ height: 640 }} />
    </>
  );
}

createRoot(document.getElementById('root')).render(
  <StrictMode>
    <Dashboard src="logs/" />
  </StrictMode>,
);
