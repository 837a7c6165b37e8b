<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
             xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence https://jakarta.ee/xml/ns/persistence/persistence_3_0.xsd"
             version="3.0">
  <persistence-unit name="insurance" transaction-type="JTA">
    <jta-data-source>jdbc/insurance</jta-data-source>
    <!-- Row locks order the work, so every read must come from the database. -->
    <shared-cache-mode>NONE</shared-cache-mode>
    <validation-mode>NONE</validation-mode>
    <properties>
      <property name="eclipselink.weaving" value="false"/>
      <!-- Bound values and the database's messages can hold members' addresses. -->
      <property name="eclipselink.logging.level" value="SEVERE"/>
      <property name="eclipselink.logging.parameters" value="false"/>
    </properties>
  </persistence-unit>
</persistence>
