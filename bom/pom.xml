<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, or a project that imports this would also get Waybill's versions of JUnit, H2 and the rest. -->
  <groupId>dev.waybill</groupId>
  <artifactId>waybill-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Waybill BOM</name>
  <description>The versions of the Waybill artifacts that an application may depend on.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-jms</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-store-postgres</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-doors</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-reactive-messaging</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.waybill</groupId>
        <artifactId>waybill-resource-adapter</artifactId>
        <version>${project.version}</version>
        <type>rar</type>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <!-- As in the root POM. A goal that is run from there, such as spotless:apply, must be known to every module. -->
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.1.4</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.5.1</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
