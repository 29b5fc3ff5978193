<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.unskew</groupId>
    <artifactId>unskew-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>unskew-report</artifactId>
  <description>Renders findings for the terminal, as JSON and as HTML.</description>

  <dependencies>
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-eventlog</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.jr</groupId>
      <artifactId>jackson-jr-objects</artifactId>
      <version>3.3.1</version>
    </dependency>
  </dependencies>
</project>
