<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.waybill</groupId>
    <artifactId>waybill-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waybill-ear</artifactId>
  <packaging>ear</packaging>
  <name>Waybill EAR</name>
  <description>The adapter, the console and the insurance application in one archive, for a full server.</description>

  <dependencies>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-resource-adapter</artifactId>
      <type>rar</type>
      <version>${project.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-console</artifactId>
      <version>${project.version}</version>
      <classifier>ear</classifier>
      <type>war</type>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-ejb-module</artifactId>
      <version>${project.version}</version>
      <type>ejb</type>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-web-module</artifactId>
      <version>${project.version}</version>
      <classifier>ear</classifier>
      <type>war</type>
    </dependency>
  </dependencies>

  <build>
    <finalName>waybill</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-ear-plugin</artifactId>
        <configuration>
          <version>10</version>
          <generateApplicationXml>false</generateApplicationXml>
          <archive>
            <compress>false</compress>
          </archive>
          <modules>
            <rarModule>
              <groupId>dev.waybill</groupId>
              <artifactId>waybill-resource-adapter</artifactId>
              <bundleFileName>waybill.rar</bundleFileName>
            </rarModule>
            <ejbModule>
              <groupId>dev.waybill</groupId>
              <artifactId>waybill-ejb-module</artifactId>
              <bundleFileName>insurance-ejb.jar</bundleFileName>
            </ejbModule>
            <webModule>
              <groupId>dev.waybill</groupId>
              <artifactId>waybill-web-module</artifactId>
              <classifier>ear</classifier>
              <bundleFileName>insurance.war</bundleFileName>
            </webModule>
            <webModule>
              <groupId>dev.waybill</groupId>
              <artifactId>waybill-console</artifactId>
              <classifier>ear</classifier>
              <bundleFileName>waybill-console.war</bundleFileName>
            </webModule>
          </modules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
