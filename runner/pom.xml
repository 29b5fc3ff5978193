<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.unskew</groupId>
    <artifactId>unskew-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>unskew-runner</artifactId>
  <description>The embedded Spark behind run, demo and keys.</description>

  <dependencies>
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-spark-4_2.13</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark4.version}</version>
    </dependency>
    <dependency>
      <!-- For builds that stop before the extension's jar is shaded. -->
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
      <version>0.31.0</version>
    </dependency>
  </dependencies>
</project>
