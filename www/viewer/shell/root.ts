/** What the two public elements share: their logs, their view, and the context that they hand down. */
import { property, state } from 'lit/decorators.js';
import { messageOf } from '../../base/errors.js';
import type { Logs } from '../../lib/logs/types.js';
import type { Backend } from '../../protocol/backend.js';
import { CARDS } from '../cards/registry.js';
import { type Additions, additionsTo } from '../model/additions.js';
import type { MetricValues } from '../model/brushes.js';
import type { Ink } from '../model/colors.js';
import { sourcesOf } from '../model/groups.js';
import { Link } from '../model/link.js';
import { memo } from '../model/memo.js';
import { createModeller, type Modeller } from '../model/model.js';
import { defaultView, type View } from '../model/view.js';
import type { Context, Dialog } from '../ui/context.js';
import { InkProbe } from '../ui/ink-probe.js';
import { holdStill, SteadyElement } from '../ui/steady.js';
import { AddedBackend } from './added-backend.js';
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
  @state() protected dialog: Dialog | undefined;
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
  private readonly backendOver = memo((logged: Backend) => new AddedBackend(logged));
  private readonly additionsOf = memo(additionsTo);
  /** Rises with each change to what the view adds. */
  private edits = 0;
  private readonly editOf = memo<[View['derived'], View['joins']], number>(() => ++this.edits);
  private readonly contextOf = memo(
    (snapshot: Snapshot, additions: Additions, view: View, ink: Ink, metrics: MetricValues | undefined): Context => {
      const backend = this.backendOver(snapshot.backend);
      backend.additions = additions;
      const revision = snapshot.revision + this.editOf(view.derived, view.joins) * 2 ** 32;
      const isAdded = (tags: readonly string[]) =>
        additions.jobs.size > 0 || tags.some((tag) => additions.expressions.has(tag));
      const change = (changes: Partial<View>) => this.change(changes);
      const attempt = (what: string, work: () => Promise<void>) => {
        void this.attempt(what, work);
      };
      const model = this.modeller(backend)({ ...snapshot, ...additions }, view, metrics);
      return {
        ...model,
        backend,
        revision,
        loggedBackend: snapshot.backend,
        additions,
        isLive: snapshot.status.interval !== undefined,
        revisionOf: (shown, tags) => (isAdded(tags) ? revision : snapshot.revisions.of(sourcesOf(shown), tags)),
        hasTables: snapshot.status.hasTables,
        view: model.colors === view.colors ? view : { ...view, colors: model.colors },
        ink,
        link: this.link,
        change,
        show: (dialog) => (this.dialog = dialog),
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
    const metrics = snapshot && this.brushedMetrics.valuesIn(this.backendOver(snapshot.backend));
    const { derived, joins } = this.current;
    const additions = snapshot && this.additionsOf(snapshot.catalog, snapshot.facts, derived, joins);
    this.context = additions && this.contextOf(snapshot, additions, this.current, this.probe.ink, metrics);
    this.brushedMetrics.follow(this.context);
    // It may have gained the colours of new runs.
    this.current = this.context?.view ?? this.current;
  }
}
