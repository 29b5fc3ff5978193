<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.unskew</groupId>
    <artifactId>unskew-integration</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>unskew-on-spark-3.5</artifactId>
  <description>The Spark 3.5 jar with Iceberg, Delta Lake and Spark Connect.</description>

  <properties>
    <jvm>${env.JAVA17_HOME}/bin/java</jvm>
    <spark3.version>3.5.7</spark3.version>
    <extension.tests>none</extension.tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-spark-3.5_2.12</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-spark-3.5_2.12</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>${spark3.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-connect_2.12</artifactId>
      <version>${spark3.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-spark-runtime-3.5_2.12</artifactId>
      <version>${iceberg.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_2.12</artifactId>
      <version>3.3.3</version>
      <scope>test</scope>
    </dependency>
    <!-- Only so that the client and the other jar are built first. -->
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-connect-client</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-spark-4_2.13</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>../src/test/java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <testIncludes>
            <testInclude>dev/unskew/integration/*</testInclude>
            <testInclude>dev/unskew/integration/connect/*</testInclude>
            <testInclude>dev/unskew/integration/formats/*</testInclude>
          </testIncludes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
