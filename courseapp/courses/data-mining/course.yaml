title: Data mining, by experiment
description: >-
  Learn how machines find patterns in data, and how to tell when they haven't, by running the experiments
  yourself in desktop Weka or in the browser workbench. No programming is needed. Inspired by the University
  of Waikato's "Data Mining with Weka", with which Tenfold is not affiliated.
weka: both
