/** What the two public elements share: their logs, their view, and the context that they hand down. */
import { property, state } from 'lit/decorators.js';
import { messageOf } from '../../base/errors.js';
import type { Logs } from '../../lib/logs/types.js';
import type { Backend } from '../../protocol/backend.js';
import { CARDS } from '../cards/registry.js';
import type { MetricValues } from '../model/brushes.js';
import type { Ink } from '../model/colors.js';
import { sourcesOf } from '../model/groups.js';
import { Link } from '../model/link.js';
import { memo } from '../model/memo.js';
import { createModeller, type Modeller } from '../model/model.js';
import { defaultView, type View } from '../model/view.js';
import type { Context } from '../ui/context.js';
import { InkProbe } from '../ui/ink-probe.js';
import { holdStill, SteadyElement } from '../ui/steady.js';
import { unsupportedBrowser } from './browser-support.js';
import { BrushedMetrics } from './brushed-metrics.js';
import { Session, type Snapshot } from './session.js';

export abstract class Root extends SteadyElement {
  @property() src = '';
  @property({ reflect: true }) theme: 'light' | 'dark' | undefined;

  @state() protected current: View = defaultView();
  /** Said to the user until it is dismissed. */
  @state() protected notice: string | undefined;
  /** What is being exported. */
  @state() protected busy: string | undefined;
  protected readonly session = new Session(this);
  protected readonly probe = new InkProbe(this);
  protected context: Context | undefined;
  /** The host page's logs. */
  @state() private given: Logs | undefined;
  private readonly link = new Link();
  private readonly brushedMetrics = new BrushedMetrics(this, (message) => {
    this.notice = message;
  });
  /** Colours start afresh with new logs. */
  private readonly modeller = memo<[Backend], Modeller>(() => createModeller(CARDS));
  private readonly contextOf = memo(
    (snapshot: Snapshot, view: View, ink: Ink, metrics: MetricValues | undefined): Context => {
      const { backend, revision, revisions } = snapshot;
      const change = (changes: Partial<View>) => this.change(changes);
      const attempt = (what: string, work: () => Promise<void>) => {
        void this.attempt(what, work);
      };
      const model = this.modeller(backend)(snapshot, view, metrics);
      return {
        ...model,
        backend,
        revision,
        revisionOf: (shown, tags) => revisions.of(sourcesOf(shown), tags),
        hasTables: snapshot.status.hasTables,
        view: model.colors === view.colors ? view : { ...view, colors: model.colors },
        ink,
        link: this.link,
        change,
        attempt,
      };
    },
  );

  constructor() {
    super();
    this.addEventListener('pointerdown', holdStill, { capture: true });
  }

  get logs(): Logs | undefined {
    return this.given ?? this.session.ownLogs;
  }

  /** Frameworks write back what they read. That does not make the element's own logs the host page's. */
  @property({ attribute: false })
  set logs(logs: Logs | undefined) {
    this.given = logs && !this.session.hasOpened(logs) ? logs : undefined;
  }

  protected change(changes: Partial<View>): void {
    this.current = { ...this.current, ...changes };
  }

  private async attempt(what: string, work: () => Promise<void>): Promise<void> {
    this.busy = 'Preparing the file…';
    try {
      await work();
    } catch (error) {
      this.notice = `${what} failed: ${messageOf(error)}`;
    }
    this.busy = undefined;
  }

  /** A browser that cannot run the viewer gets the reason, and nothing else is started. */
  protected override performUpdate(): void {
    const reason = unsupportedBrowser();
    if (reason === undefined) return super.performUpdate();
    const message = Object.assign(document.createElement('p'), { textContent: reason });
    message.setAttribute('role', 'alert');
    message.style.margin = '24px';
    this.renderRoot.append(message);
  }

  protected override willUpdate(): void {
    const { session } = this;
    session.use(this.given, this.src ?? '');
    session.useStepColumn(this.current.stepColumn);
    const { snapshot } = session;
    const metrics = snapshot && this.brushedMetrics.valuesIn(snapshot.backend);
    this.context = snapshot && this.contextOf(snapshot, this.current, this.probe.ink, metrics);
    this.brushedMetrics.follow(this.context);
    // It may have gained the colours of new runs.
    this.current = this.context?.view ?? this.current;
  }
}
