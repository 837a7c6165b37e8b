<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>background-task-ear</artifactId>
  <version>1.0-SNAPSHOT</version>
  <packaging>ear</packaging>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-resource-adapter</artifactId>
      <version>0.1.0-SNAPSHOT</version>
      <type>rar</type>
    </dependency>
    <dependency>
      <groupId>com.example</groupId>
      <artifactId>background-task</artifactId>
      <version>${project.version}</version>
      <type>war</type>
    </dependency>
  </dependencies>

  <build>
    <finalName>background-task</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-ear-plugin</artifactId>
        <version>3.4.0</version>
        <configuration>
          <version>10</version>
          <!-- The adapter must start before the MDBs. -->
          <initializeInOrder>true</initializeInOrder>
          <modules>
            <rarModule>
              <groupId>dev.waybill</groupId>
              <artifactId>waybill-resource-adapter</artifactId>
              <bundleFileName>waybill.rar</bundleFileName>
            </rarModule>
            <webModule>
              <groupId>com.example</groupId>
              <artifactId>background-task</artifactId>
              <bundleFileName>background-task.war</bundleFileName>
            </webModule>
          </modules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
