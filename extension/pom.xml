<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.unskew</groupId>
    <artifactId>unskew-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>unskew-extension</artifactId>
  <description>The hot lane and the library: one source tree, built for each Spark line.</description>

  <packaging>pom</packaging>

  <modules>
    <module>spark-4</module>
    <module>spark-3.5</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <!-- Optional, so that nobody downloads them again: they are shaded into the jar. -->
  <dependencies>
    <dependency>
      <groupId>dev.unskew</groupId>
      <artifactId>unskew-core</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <!-- Later releases need a newer Java than 17, or an incubator module. -->
      <groupId>org.apache.datasketches</groupId>
      <artifactId>datasketches-java</artifactId>
      <version>6.2.0</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>com.dynatrace.hash4j</groupId>
      <artifactId>hash4j</artifactId>
      <version>0.31.0</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <!-- Resolved against each Spark line's module, so that both build from this folder's sources. -->
    <sourceDirectory>../src/main/java</sourceDirectory>
    <testSourceDirectory>../src/test/java</testSourceDirectory>
    <resources>
      <resource>
        <directory>../src/main/resources</directory>
      </resource>
    </resources>
    <testResources>
      <testResource>
        <directory>../src/test/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- The command line's slow tests start each Spark line in a JVM of its own. -->
          <execution>
            <id>spark-class-path</id>
            <phase>generate-test-resources</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>compile</includeScope>
              <excludeGroupIds>dev.unskew</excludeGroupIds>
              <outputFile>${project.build.directory}/spark.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise the last build's shaded jar, with its old classes, is shaded again. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <relocation>
                  <pattern>org.apache.datasketches</pattern>
                  <shadedPattern>dev.unskew.shaded.datasketches</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.dynatrace.hash4j</pattern>
                  <shadedPattern>dev.unskew.shaded.hash4j</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>dev.unskew:unskew-core</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.apache.datasketches:datasketches-java</artifact>
                  <includes>
                    <include>org/apache/datasketches/common/*</include>
                    <include>org/apache/datasketches/frequencies/*</include>
                    <include>org/apache/datasketches/thetacommon/QuickSelect*</include>
                    <include>META-INF/LICENSE</include>
                    <include>META-INF/NOTICE</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>org.apache.datasketches:datasketches-memory</artifact>
                  <includes>
                    <include>org/apache/datasketches/memory/*</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>com.dynatrace.hash4j:hash4j</artifact>
                  <includes>
                    <include>com/dynatrace/hash4j/distinctcount/*</include>
                    <include>com/dynatrace/hash4j/internal/*</include>
                  </includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The integration modules borrow the harness, and run the differential tests on other Sparks. -->
    <profile>
      <id>slow</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>test-jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
