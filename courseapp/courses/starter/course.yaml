title: My course
description: # a sentence or two on what students will learn
weka: both # accept the figures of Weka 3.8 and of 3.6
