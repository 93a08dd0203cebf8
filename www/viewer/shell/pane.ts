/** `<tensor-pane>`: the whole viewer. */
import { html, nothing, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { keyed } from 'lit/directives/keyed.js';
import { count } from '../../base/format.js';
import { STEP_COLUMN } from '../../base/problem.js';
import type { Source } from '../../lib/logs/types.js';
import type { Backend } from '../../protocol/backend.js';
import type { Guide, PlacedSource } from '../../protocol/sources.js';
import { CARDS } from '../cards/registry.js';
import { memo } from '../model/memo.js';
import { createTabber, RUNS_TAB, SEARCH_TAB, type Tab, type Tabber, type Tabs } from '../model/tabs.js';
import { defaultView, parseView, type View } from '../model/view.js';
import type { Context } from '../ui/context.js';
import { define } from '../ui/define.js';
import { icon, iconButton } from '../ui/icons.js';
import { InkProbe } from '../ui/ink-probe.js';
import type { PanelState } from '../ui/panel.js';
import { base, theme } from '../ui/styles.js';
import type { TensorPaneElement } from './elements.js';
import { ExportMenu } from './export-menu.js';
import './grid.js';
import { headerStyles, type Reach, renderHeader } from './header.js';
import { landingStyles, renderLanding } from './landing.js';
import { renderNotDrawn } from './not-drawn.js';
import { Opener } from './opener.js';
import type { PageHooks } from './page-hooks.js';
import { paneStyles } from './pane-styles.js';
import { PanelLoader, panelStyles, viewerPanels } from './panels.js';
import { problemStyles, renderProblems } from './problems.js';
import { Questions } from './questions.js';
import { Root } from './root.js';
import './runs-table/element.js';
import { renderSampleBar, sampleBarStyles } from './sample-bar.js';
import { SearchResults, searchStyles } from './search-results.js';
import './sidebar.js';
import { noteOnNames, renderAbsent, sourceStyles } from './source-list.js';
import { questionStyles, SourceQuestion } from './source-question.js';
import './splitter.js';
import './tab-strip.js';
import { renderToolbar, toolbarStyles } from './toolbar.js';

const CARD_IDS = CARDS.map(({ id }) => id);
const NO_SETTINGS: PanelState = {};

const panelOf = (id: string) => viewerPanels().find((panel) => panel.id === id);

@define('tensor-pane')
export class Pane extends Root implements TensorPaneElement {
  static override styles = [
    theme,
    base,
    InkProbe.styles,
    headerStyles,
    landingStyles,
    sampleBarStyles,
    toolbarStyles,
    problemStyles,
    panelStyles,
    paneStyles,
    sourceStyles,
    questionStyles,
    searchStyles,
  ];

  @property({ attribute: false }) page: PageHooks | undefined;
  /** Gives something while the logs are in another process. */
  command: (() => Reach | undefined) | undefined;
  @state() private drawerOpen = false;
  private panelsBefore: string[] | undefined;
  private readonly opener = new Opener(
    this,
    (source) => this.add(source, { isUpdate: (names) => this.question.ask(names) }),
    () => this.session.canOpen,
  );
  private readonly question = new SourceQuestion(this);
  private readonly questions = new Questions((message) => this.say(message));
  private readonly found = new SearchResults();
  private readonly exportMenu = new ExportMenu(this);
  private readonly tabber = memo<[Backend], Tabber>(() => createTabber(CARDS, viewerPanels()));
  private readonly panels = new PanelLoader(this);
  private readonly tabsOf = memo((context: Context) =>
    this.tabber(context.backend)(
      { ...(this.session.snapshot as NonNullable<typeof this.session.snapshot>), ...context.additions },
      context.tags,
      context.view,
    ),
  );

  constructor() {
    super();
    this.session.guide = () => this.page?.guide ?? {};
    this.addEventListener('logschange', () => this.question.answer(false));
  }

  get view(): View {
    return this.current;
  }

  @property({ attribute: false })
  set view(value: Partial<View> | undefined) {
    if (value === this.current) return;
    const { view, notice } = parseView(value, CARD_IDS);
    this.current = view;
    if (notice) this.notice = notice;
  }

  /** A program is not kept waiting for the user: in doubt, both sources stay. */
  open(source: Source): Promise<void> {
    return this.add(source);
  }

  /** Opens what the page came with, or had before a reload. The view stays as it is. */
  restore(source: Source, guide?: Guide): Promise<void> {
    return this.session.open(source, guide);
  }

  get isLive(): boolean {
    return this.session.live;
  }

  placedSources(): PlacedSource[] {
    return this.session.sources;
  }

  private async add(source: Source, guide?: Guide): Promise<void> {
    const tabs = this.context ? this.tabsOf(this.context).all : [];
    const panels = tabs.map(({ id }) => id).filter(panelOf);
    this.panelsBefore = this.context?.runs.length || panels.length > 0 ? panels : undefined;
    const known = [...this.session.sources.map(({ placement }) => placement), ...(this.page?.guide.reserved?.() ?? [])];
    const isNew = ({ placement }: PlacedSource) => !known.some(({ name }) => name === placement.name);
    await this.session.open(source, guide);
    this.say(noteOnNames(this.session.sources.filter(isNew)));
  }

  private removeSource(name: string): void {
    this.notice = undefined;
    if (this.session.sources.length > 1) void this.session.remove(name);
    // The view may still be that of sources which are yet to come back.
    else if (this.page?.absent?.sources.length) this.session.close();
    else this.close();
  }

  /** Shows a message above the charts. */
  say(notice: string | undefined): void {
    this.notice = notice ?? this.notice;
  }

  protected override change(changes: Partial<View>): void {
    super.change(changes);
    // Some buttons go away once pressed, and the keyboard should carry on from near there.
    if (this.matches(':focus-within')) setTimeout(() => this.recoverFocus());
    this.dispatchEvent(new CustomEvent('viewchange', { detail: this.current, bubbles: true }));
  }

  private recoverFocus(): void {
    if (document.activeElement !== document.body) return;
    this.renderRoot.querySelector<HTMLElement>('[role=tabpanel]')?.focus({ preventScroll: true });
  }

  /** Files that are added to open logs bring their panel to the front. */
  protected override updated(): void {
    const { context, panelsBefore, session } = this;
    // Runs that come with a graph or an embedding were not added for it.
    const isNew = ({ id }: Tab) => panelOf(id) && !panelOf(id)?.takes && !panelsBefore?.includes(id);
    const added = context && panelsBefore && this.tabsOf(context).all.find(isNew);
    if (added || session.isSettled) this.panelsBefore = undefined;
    if (added) this.change({ tab: added.id, search: '' });
    this.questions.loadFor(this.current, this.dialog);
    this.page?.keepColors();
    this.page?.showSources(session.sources);
  }

  private dismiss(): void {
    this.notice = undefined;
  }

  private toggleDrawer(): void {
    this.drawerOpen = !this.drawerOpen;
  }

  private close(): void {
    this.session.close();
    this.page?.absent?.forget();
    this.notice = undefined;
    this.change(defaultView());
  }

  protected override render(): TemplateResult {
    const { session, context, opener, page, notice } = this;
    const tabs = context && this.tabsOf(context);
    const command = this.command?.();
    const title = session.logs ? (page?.title ?? session.status?.sources.join(', ') ?? '') : '';
    const stepProblem = session.snapshot?.problems.find(({ file }) => file === STEP_COLUMN);
    const exports =
      context && tabs?.open ? () => this.exportMenu.render(context, tabs.open, title || 'tensorpane', page) : undefined;
    return html`<div class="frame">
        ${renderHeader({ session, opener, page, command, title, busy: this.busy, exports, remove: (name) => this.removeSource(name), close: () => this.close() })}
        ${command?.trouble ? html`<p class="notice row ${command.isUsual ? '' : 'error'}" role="alert">${command.trouble}</p>` : nothing}
        ${session.error ? html`<p class="notice error row" role="alert">${session.error}</p>` : nothing}
        ${notice ? html`<p class="notice row" role="status"><span class="grow">${notice}</span>${iconButton('close', 'Dismiss', () => this.dismiss())}</p>` : nothing}
        ${renderSampleBar(page)} ${renderAbsent(page?.absent, opener)}
        ${stepProblem && context?.hasTables ? html`<p class="notice row" role="status">Step column: ${stepProblem.message}.</p>` : nothing}
        ${context && tabs?.open ? this.renderWorkspace(context, tabs, tabs.open) : renderLanding(session, opener, page)}
        ${renderProblems(session.snapshot?.problems ?? [], !tabs?.open)}
      </div>
      ${opener.dragging ? html`<div class="drop">Drop to ${session.logs ? 'add' : 'open'}</div>` : nothing}
      ${opener.render()} ${this.question.render()} ${this.questions.renderDialog(context, this.dialog)}
      ${this.probe.render()}`;
  }

  private renderWorkspace(context: Context, tabs: Tabs, tab: Tab): TemplateResult {
    const { runs, drawnRuns, view } = context;
    const sidebar = html`<button class="drawer" aria-expanded=${this.drawerOpen} @click=${this.toggleDrawer}>
        ${icon('runs')} ${drawnRuns.length} of ${count(runs.length, 'run')} <span class="grow"></span>${icon('chevron')}
      </button>
      <div class="side" .style=${view.sidebarWidth === null ? '' : `--width:${view.sidebarWidth}px`}>
        <tensorpane-sidebar role="group" aria-label="Run selection" .context=${context}></tensorpane-sidebar>
      </div>
      <tensorpane-splitter .context=${context}></tensorpane-splitter>`;
    return html`<div class="columns">
      ${runs.length > 0 ? sidebar : nothing}
      <div class="main">
        <tensorpane-tabs .context=${context} .tabs=${tabs}></tensorpane-tabs>
        <div class="main" role="tabpanel" tabindex="-1" aria-label=${tab.name}>
          ${tab.cards ? renderToolbar(context) : nothing} ${keyed(tab.id, this.renderTab(context, tab))}
          ${tab.cards ? this.questions.renderMoment(context) : nothing}
        </div>
      </div>
    </div>`;
  }

  private renderTab(context: Context, tab: Tab): TemplateResult {
    if (tab.id === SEARCH_TAB) return this.found.render(context, tab);
    if (tab.cards) return html`<tensorpane-grid .context=${context} .tab=${tab}></tensorpane-grid>`;
    if (tab.id === RUNS_TAB) return html`<tensorpane-runs-table .context=${context}></tensorpane-runs-table>`;
    const panel = panelOf(tab.id);
    if (!panel) return html`<div class="panel" tabindex="0">${renderNotDrawn(context, tab.undrawn ?? [])}</div>`;
    const inputs = {
      files: this.session.snapshot?.attachments ?? [],
      backend: context.backend,
      state: context.view.panels[panel.id] ?? NO_SETTINGS,
      change: (state: PanelState) => this.change({ panels: { ...this.current.panels, [panel.id]: state } }),
    };
    return html`<div class="panel">${this.panels.render(panel, inputs)}</div>`;
  }
}
