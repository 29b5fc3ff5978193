<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.unskew</groupId>
    <artifactId>unskew-extension</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>unskew-spark-3.5_2.12</artifactId>
  <description>Unskew for Spark 3.5.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <version>${spark3.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>with-jdk-17</id>
      <activation>
        <property>
          <name>env.JAVA17_HOME</name>
        </property>
      </activation>
      <properties>
        <jvm>${env.JAVA17_HOME}/bin/java</jvm>
      </properties>
    </profile>
    <profile>
      <id>without-jdk-17</id>
      <activation>
        <property>
          <name>!env.JAVA17_HOME</name>
        </property>
      </activation>
      <properties>
        <skipTests>true</skipTests>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <executions>
              <execution>
                <id>say-that-tests-are-left-out</id>
                <phase>test</phase>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireEnvironmentVariable>
                      <variableName>JAVA17_HOME</variableName>
                      <level>WARN</level>
                      <message>The Spark 3.5 tests are LEFT OUT: Spark 3.5 runs on JDK 17. Set JAVA17_HOME to one to run them.</message>
                    </requireEnvironmentVariable>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
