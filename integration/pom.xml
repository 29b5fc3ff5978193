<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.unskew</groupId>
    <artifactId>unskew-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>unskew-integration</artifactId>
  <description>The slow suites, which run the built jars beside real parts: mvn verify -Pslow.</description>

  <packaging>pom</packaging>

  <modules>
    <module>spark-4.3</module>
    <module>connect-client</module>
    <module>spark-3.5</module>
    <module>spark-4.0</module>
    <module>spark-4.1</module>
    <module>spark-4.2</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.install.skip>true</maven.install.skip>
    <iceberg.version>1.12.0</iceberg.version>
    <!-- Everything here is slow, and the extension's own tests run again under their own tags. -->
    <groups/>
    <extension.tests>dev/unskew/differential/*Test.java, dev/unskew/decisions/*Test.java, dev/unskew/generated/*Test.java</extension.tests>
  </properties>

  <dependencies>
    <!-- Only for a parallel build's order: the suites become ready together, and the longest starts first. -->
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-bench</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <dependenciesToScan>
            <dependency>dev.unskew:*:test-jar</dependency>
          </dependenciesToScan>
          <includes>
            <include>dev/unskew/integration/**/*Test.java</include>
            <include>${extension.tests}</include>
          </includes>
          <failIfNoTests>true</failIfNoTests>
          <systemPropertyVariables>
            <seeds>10</seeds>
            <unskew.version>${project.version}</unskew.version>
            <unskew.java25>${java.home}/bin/java</unskew.java25>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
