// Joins the views. Each tells the page what was chosen in it, and the page tells them all.
"use strict";

class Page {
  chooseSection = (index) => {
    if (index === this.section?.index) return;
    this.section = new Section(index);
    this.row = undefined;
    this.contexts.show(index);
    showSummary(this.section, this.chooseFrame);
    redraw(byId("findings-panel"), () => showGains(this.section, this.chooseRow));
    this.table.show(this.section);
    this.picture.show(this.section);
    this.chart.show(this.section);
    this.chooseFrame(this.picture.place ?? this.section.typicalPlace());
  };

  /** The chosen row stays, if the range has it. */
  chooseRange = (range) => {
    this.scope = range ? new FrameRange(this.section, ...range) : new WholeRun(this.section);
    this.findings = findingsIn(this.scope);
    showFindings(this.scope, this.findings, this);
    this.table.showScope(this.scope);
    this.picture.showScope(this.scope);
    this.showRow(this.table.rows.includes(this.row) ? this.row : this.table.rows[0]);
  };

  chooseFrame = (place) => {
    const timeline = this.section.timelineFor(place);
    this.chart.showFrame(place);
    showFrame(this.section, place, timeline, this.chooseFrame);
    this.timeline.show(this.section, timeline);
    this.picture.showFrame(place);
  };

  chooseRow = (row, by) => {
    this.table.reveal(row, by);
    this.showRow(row);
  };

  showRow(row) {
    this.row = row;
    showDetails(this.scope, row, this.findings, this.chooseRow);
    showShaders(this.section, row);
    this.table.showRow(row);
    this.timeline.showRow(row);
    this.picture.showRow(row);
  }

  get view() {
    const { section, chart, table, picture } = this;
    return {
      section: section.index,
      range: [chart.first, chart.last],
      place: chart.place,
      table: table.view,
      row: table.rows.indexOf(this.row),
      map: picture.map,
    };
  }

  restore({ section, range, place, table, row, map }) {
    this.chooseSection(section);
    this.chart.setRange(...range);
    this.chooseFrame(place);
    this.table.restore(table);
    this.picture.chooseMap(map);
    this.chooseRow(this.table.rows[row], table.by);
  }

  contexts = new ContextList(this.chooseSection);
  table = new RankingTable(this.chooseRow);
  chart = new FrameChart(this.chooseFrame, this.chooseRange);
  timeline = new Timeline(this.chooseRow);
  picture = new PictureView(this.chooseRow);
}

showNotes();
if (report.sections.length) {
  byId("section").hidden = false;
  const page = new Page();
  followHistory(page, () => page.chooseSection(slowestSection()));
}
