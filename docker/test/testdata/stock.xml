<?xml version="1.0"?>
<!-- A sizing that leaves memory, and the checks on it, as Hadoop ships them. -->
<configuration/>
