// Joins the views. Each tells the page what was chosen in it, and the page tells them all.
"use strict";

class Page {
  chooseSection = (index) => {
    this.section = new Section(index);
    const place = this.section.typicalPlace();
    this.contexts.show(index);
    showSummary(this.section, this.chooseFrame);
    this.table.show(this.section);
    this.chart.show(this.section);
    this.chooseFrame(place);
    this.chooseRow(this.table.rows[0], this.table.by);
  };

  chooseFrame = (place) => {
    const timeline = this.section.timelineFor(place);
    this.chart.showFrame(place);
    showFrame(this.section, place, timeline, this.chooseFrame);
    this.timeline.show(this.section, timeline);
  };

  chooseRow = (row, by) => {
    showDetails(this.section, row, this.chooseRow);
    showShaders(this.section, row);
    this.table.showRow(row, by);
    this.timeline.showRow(row);
  };

  contexts = new ContextList(this.chooseSection);
  table = new RankingTable(this.chooseRow);
  chart = new FrameChart(this.chooseFrame, (range) => this.table.showRange(range));
  timeline = new Timeline(this.chooseRow);
}

showFindings();
showNotes();
if (report.sections.length) {
  byId("section").hidden = false;
  new Page().chooseSection(slowestSection());
}
