<?xml version="1.0" encoding="UTF-8"?>
<!-- These records are invented, to show what Focalis does. No such studies exist. -->
<PubmedArticleSet>
  <PubmedArticle>
    <MedlineCitation>
      <PMID Version="1">example-1</PMID>
      <Article>
        <Journal>
          <JournalIssue><PubDate><Year>2026</Year></PubDate></JournalIssue>
          <Title>Invented Examples</Title>
        </Journal>
        <ArticleTitle>Amifostine protects rats from cisplatin nephrotoxicity.</ArticleTitle>
        <Abstract>
          <AbstractText Label="BACKGROUND">Cisplatin is given for breast and ovarian cancer, but nephrotoxicity limits its dose.</AbstractText>
          <AbstractText Label="METHODS">Rats received cisplatin (7 mg/kg i.v.) under isoflurane anaesthesia, with or without amifostine.</AbstractText>
          <AbstractText Label="RESULTS">Without amifostine, six rats developed renal and hepatic failure. With it, none did.</AbstractText>
          <AbstractText Label="CONCLUSIONS">Amifostine prevents the nephrotoxicity of cisplatin in rats.</AbstractText>
        </Abstract>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
  <PubmedArticle>
    <MedlineCitation>
      <PMID Version="1">example-2</PMID>
      <Article>
        <Journal>
          <JournalIssue><PubDate><Year>2026</Year></PubDate></JournalIssue>
          <Title>Invented Examples</Title>
        </Journal>
        <ArticleTitle>Eradication of <i>Helicobacter pylori</i> with clarithromycin.</ArticleTitle>
        <Abstract>
          <AbstractText>Like aspirin, <i>Helicobacter pylori</i> causes gastric and duodenal ulcers. We gave clarithromycin to 120 carriers of <i>H. pylori</i>, some of whom had asthma or hypertension. Cultures of <i>E. coli</i> served as controls. After two weeks, clarithromycin had cleared <i>H. pylori</i> in 96 of them.</AbstractText>
        </Abstract>
      </Article>
    </MedlineCitation>
  </PubmedArticle>
</PubmedArticleSet>
