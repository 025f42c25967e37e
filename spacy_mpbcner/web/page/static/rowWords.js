// The phrases of the user's own table, in Chinese and in English.

export const ROW_WORDS = {
  "view.rows": ["填表", "Table"],

  // The columns
  "rows.welcome": ["要填哪张表？", "Which table are you filling in?"],
  "rows.welcomeHint": [
    "模型从每份文档中找出各列的内容，你只需核对。核对得越多，它填得越准。",
    "The model finds each column in each document, and you check it. It learns from what you confirm.",
  ],
  "rows.begun": ["已经填了一部分", "You have begun it"],
  "rows.begunHint": [
    "Excel 或 CSV 均可。其中须有一列“文件”，写明每行出自哪份文档。",
    "Excel or CSV, with a column “file” that names each row's document.",
  ],
  "rows.choose": ["选择表格…", "Choose the spreadsheet…"],
  "rows.names": ["或者只写列名", "Or name its columns"],
  "rows.namesHint": [
    "用文档中的说法，以顿号或逗号分隔。单位写在括号里。",
    "In your documents' language, with commas between. Put a unit in brackets.",
  ],
  "rows.namesExample": [
    "例如：合同编号、乙方、金额（万元）、签订日期",
    "合同编号, 乙方, 金额（万元）, 签订日期",
  ],
  "rows.begin": ["开始填表", "Start"],
  "rows.columns": ["修改列", "Columns"],
  "rows.columnsHint": [
    "改名不影响已填的内容。新增一列后，已确认的文档要再核对这一列。删除的列以原名加回，内容即可恢复。",
    "A renamed column keeps its cells. A new one must be checked in the confirmed documents too. A removed one comes back with its cells if you add its name again.",
  ],
  "rows.addColumn": ["添加一列", "Add a column"],
  "rows.moveLeft": ["前移", "Move it earlier"],
  "rows.give": ["导入表格", "Give a spreadsheet"],
  "rows.giving": ["正在读取表格…", "Reading the spreadsheet…"],
  "rows.winner.sheet": ["以这份表格为准", "Use the spreadsheet's"],
  "rows.winner.page": ["保留这里的", "Keep those here"],

  // The table
  "rows.shelf.all": ["全部", "All"],
  "rows.shelf.unchecked": ["未核对", "Unchecked"],
  "rows.shelf.amber": ["有标黄", "Amber"],
  "rows.shelf.checked": ["已核对", "Checked"],
  "rows.document": ["文件", "File"],
  "rows.state.waiting": ["等待填写", "waiting"],
  "rows.state.guessed": ["未核对", "unchecked"],
  "rows.state.draft": ["还需确认", "to confirm"],
  "rows.state.revised": ["文档已改动", "has changed"],
  "rows.state.confirmed": ["已确认", "confirmed"],
  "rows.state.own": ["你填的", "your own"],
  "rows.absent": [
    "“{0}”几乎不在文档中出现，模型不填这一列",
    "“{0}” is hardly ever in the documents, so the model leaves it empty",
  ],
  "rows.more": ["还有 {0} 行，点击查看", "{0} more {0|row|rows}. Click to see"],
  "rows.range": ["第 {0}–{1} 份，共 {2} 份", "Documents {0}–{1} of {2}"],
  "rows.noAmber": ["没有标黄的单元格了。", "No amber cell is left."],

  // The model
  "rows.doing.starting": ["正在启动模型", "Starting the model"],
  "rows.doing.learning": ["正在学习", "Learning"],
  "rows.doing.filling": ["正在更新未核对的行", "Updating unchecked rows"],
  "rows.doing.left": ["正在填写，还剩 {0} 份", "Filling in: {0} left"],
  "rows.taught": ["已从 {0} 份文档学习", "Learned from {0} {0|document|documents}"],
  "rows.fromNames": ["目前只凭列名填写", "From the columns' names alone"],
  "rows.lessons": ["学习情况", "Notes"],

  // The cell
  "rows.empty": ["（空）", "(empty)"],
  "rows.howToFill": [
    "在右侧文档中选中文字，按 Enter 填入。",
    "Select its text in the document, and press Enter.",
  ],
  "rows.noQuote": ["这一格不是从文档中选取的。", "This was not picked from the document."],
  "rows.type": ["输入", "Type"],
  "rows.emptyIt": ["清空", "Empty the cell"],
  "rows.addRow": ["加一行", "Add a row"],
  "rows.removeRow": ["删除此行", "Remove the row"],
  "rows.letGo": ["放弃这一步", "Let it go"],
  "rows.notTyped": ["{0}你输入的是：{1}", "{0} You typed: {1}"],
  "rows.cannotUndo": [
    "这份文档后来在别处被改动过，无法再退回那一步。",
    "That document has changed elsewhere since, so the step cannot be taken.",
  ],

  // The document
  "rows.takeSelection": ["填入选中的文字", "Use the selection"],
  "rows.accept": ["这一格没错", "This cell is right"],
  "rows.acceptEmpty": ["这一格留空", "Leave it empty"],
  "rows.nextAmber": ["下一个标黄格", "Next amber cell"],
  "rows.confirm": ["确认这份文档", "Confirm the document"],
  "rows.next": ["下一份", "Next document"],
  "rows.wait": [
    "模型还没有填完这份文档，请稍候。",
    "The model has yet to fill in this document. One moment.",
  ],
  "rows.reset": ["让模型重填", "Fill in afresh"],
  "rows.resetHint": [
    "放弃这份文档现有的行，改用模型的结果。可以撤销。",
    "Replace this document's rows with the model's. You can undo it.",
  ],
  "rows.newColumns": [
    "确认之后新增了列：{0}。请核对后再次确认。",
    "Columns added since you confirmed it: {0}. Check them, and confirm again.",
  ],
  "rows.revised": [
    "这份文档后来改动过。请核对后再次确认。",
    "This document has changed since. Check it, and confirm again.",
  ],
  "rows.allDone": ["全部 {0} 份文档都已核对", "Every document is checked: {0}"],
  "rows.noDocuments": ["还没有文档", "There is no document yet"],
  "rows.addDocuments": ["添加文档", "Add documents"],
  "rows.key.enter": [
    "接受这一格，去下一个标黄格；没有了就确认文档。选中文字时则填入",
    "Accept the cell and go to the next amber one, or else confirm the document. With text selected, use that",
  ],
  "rows.key.confirm": ["接受所有单元格，确认文档", "Accept every cell, and confirm the document"],
  "rows.key.rival": ["改用另一个答案", "Pick a rival"],
  "rows.key.amber": ["去下一个标黄格，不作改动", "Go to the next amber cell, changing nothing"],
  "rows.key.move": ["在单元格之间移动", "Move among the cells"],

  // The download
  "rows.download": ["下载表格", "Download"],
  "rows.downloadAnyway": ["照此下载", "Download it so"],
  "rows.file": ["表格", "table"],
  "rows.holdsChecked": [
    "表中共 {1} 份文档，其中 {0} 份已核对。",
    "The table has {1} {1|document|documents}, of which you have checked {0}.",
  ],
  "rows.holdsUnchecked": [
    "{0} 份未核对，有 {1} 格标黄。它们的行也在表中，最后一列注明“未经核对”。",
    "Unchecked: {0}, with {1} amber {1|cell|cells}. Their rows are in it too, and say “Not checked” in the last column.",
  ],
  "rows.holdsRevised": [
    "其中 {0} 份在你核对之后改动过。",
    "Of those, {0} changed after you worked on {0|it|them}.",
  ],
  "rows.holdsUnread": [
    "其中 {0} 份模型还没有读到，只有空行。",
    "Of those, {0} {0|is|are} not read yet, and {0|has|have} an empty row.",
  ],
  "rows.holdsUnreadable": [
    "有些文件没有读到或没有读全，请查看“文档”。",
    "Some files were not read, or only in part. See Documents.",
  ],
  "rows.writing": ["正在生成表格…", "Writing the workbook…"],
  "rows.holdsUnsaved": [
    "你的最后一步没有保存，不在表中。",
    "Your last step was not saved, and is not in it.",
  ],
  "rows.unplaced": [
    "你的表格中有 {0} 个文件名对不上文档，或对上了不止一份：{1}。这些行会原样留在下载的表中，但不用于学习。如果是名字写错了，请改正后重新导入，以免同一份文档算两次。",
    "Names in your spreadsheet that fit no document, or several: {1} ({0} in all). Their rows stay in the download, and teach nothing. If a name is misspelt, correct it and give the spreadsheet again, or its document counts twice.",
  ],
  "rows.gone": [
    "有 {0} 份你处理过的文档已不在项目中，它们的行不在下载的表中：{1}。把文件加回即可恢复。",
    "Documents that you worked on have left the project, and so have their rows: {1} ({0} in all). Add the files again to bring those back.",
  ],
};
