<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.waybill</groupId>
    <artifactId>waybill-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>waybill-web-module</artifactId>
  <packaging>war</packaging>
  <name>Insurance application: page and API</name>
  <description>The phone agent's page, its HTTP API and its sign-in.</description>

  <dependencies>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-ejb-module</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-reactive-messaging</artifactId>
    </dependency>
    <dependency>
      <groupId>jakarta.platform</groupId>
      <artifactId>jakarta.jakartaee-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-sign-in</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.eclipse.microprofile.config</groupId>
      <artifactId>microprofile-config-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.waybill</groupId>
      <artifactId>waybill-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- MicroProfile Config's packages carry these, and the compiler warns if it cannot find them. -->
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.annotation.versioning</artifactId>
      <version>1.1.2</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>insurance</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-war-plugin</artifactId>
        <configuration>
          <!-- Otherwise a deleted class or script stays in the WAR until the next clean. -->
          <outdatedCheckPath>/</outdatedCheckPath>
        </configuration>
        <executions>
          <!-- In an EAR the EJB jar and the adapter are modules of their own. -->
          <execution>
            <id>for-the-ear</id>
            <goals>
              <goal>war</goal>
            </goals>
            <configuration>
              <classifier>ear</classifier>
              <packagingExcludes>**/StandAloneAdapter.class,WEB-INF/glassfish-ejb-jar.xml,WEB-INF/lib/waybill-ejb-module*</packagingExcludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
