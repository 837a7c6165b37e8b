<?xml version="1.0" encoding="UTF-8"?>
<!-- A field that is not named here has a column of its own name. The tables are in schema-N.sql. -->
<entity-mappings xmlns="https://jakarta.ee/xml/ns/persistence/orm" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
                 xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence/orm https://jakarta.ee/xml/ns/persistence/orm/orm_3_1.xsd"
                 version="3.1">
  <package>dev.waybill.insurance.domain</package>
  <access>FIELD</access>

  <entity class="Member">
    <table name="insurance_member"/>
    <attributes>
      <id name="id"/>
      <basic name="searchWords"><column name="search_words"/></basic>
      <basic name="agreedVersion"><column name="agreed_version"/></basic>
      <basic name="lastVersion"><column name="last_version"/></basic>
      <basic name="latestChange"><column name="latest_change"/></basic>
      <basic name="healthVersion"><column name="health_version"/></basic>
      <basic name="retirementVersion"><column name="retirement_version"/></basic>
      <embedded name="address"/>
      <embedded name="healthAddress">
        <attribute-override name="street"><column name="health_street"/></attribute-override>
        <attribute-override name="city"><column name="health_city"/></attribute-override>
        <attribute-override name="state"><column name="health_state"/></attribute-override>
        <attribute-override name="zip"><column name="health_zip"/></attribute-override>
      </embedded>
      <embedded name="retirementAddress">
        <attribute-override name="street"><column name="retirement_street"/></attribute-override>
        <attribute-override name="city"><column name="retirement_city"/></attribute-override>
        <attribute-override name="state"><column name="retirement_state"/></attribute-override>
        <attribute-override name="zip"><column name="retirement_zip"/></attribute-override>
      </embedded>
    </attributes>
  </entity>

  <entity class="AddressChange">
    <table name="insurance_change"/>
    <attributes>
      <id name="reference"/>
      <basic name="submittedBy"><column name="submitted_by"/></basic>
      <basic name="idempotencyKey"><column name="idempotency_key"/></basic>
      <basic name="submittedAtMillis"><column name="submitted_at"/></basic>
      <basic name="status"><column name="status"/><enumerated>STRING</enumerated></basic>
      <basic name="resolution"><column name="resolution"/><enumerated>STRING</enumerated></basic>
      <basic name="settledBy"><column name="settled_by"/></basic>
      <basic name="orderVersion"><column name="order_version"/></basic>
      <basic name="orderedAtMillis"><column name="ordered_at"/></basic>
      <basic name="orderPlan"><column name="order_plan"/></basic>
      <basic name="healthOutcome"><column name="health_outcome"/><enumerated>STRING</enumerated></basic>
      <basic name="healthReason"><column name="health_reason"/></basic>
      <basic name="appliedPlan"><column name="applied_plan"/></basic>
      <basic name="offeredPlans"><column name="offered_plans"/></basic>
      <basic name="retirementOutcome"><column name="retirement_outcome"/><enumerated>STRING</enumerated></basic>
      <basic name="retirementReason"><column name="retirement_reason"/></basic>
      <many-to-one name="member" optional="false"><join-column name="member_id"/></many-to-one>
      <embedded name="requested"/>
      <embedded name="previous">
        <attribute-override name="street"><column name="previous_street"/></attribute-override>
        <attribute-override name="city"><column name="previous_city"/></attribute-override>
        <attribute-override name="state"><column name="previous_state"/></attribute-override>
        <attribute-override name="zip"><column name="previous_zip"/></attribute-override>
      </embedded>
      <embedded name="orderAddress">
        <attribute-override name="street"><column name="order_street"/></attribute-override>
        <attribute-override name="city"><column name="order_city"/></attribute-override>
        <attribute-override name="state"><column name="order_state"/></attribute-override>
        <attribute-override name="zip"><column name="order_zip"/></attribute-override>
      </embedded>
      <embedded name="callback"/>
    </attributes>
  </entity>

  <entity class="Notice">
    <table name="insurance_notice"/>
    <attributes>
      <id name="reference"/>
      <basic name="writtenAtMillis"><column name="written_at"/></basic>
    </attributes>
  </entity>

  <embeddable class="AddressColumns"/>

  <embeddable class="Callback">
    <attributes>
      <basic name="openedAtMillis"><column name="callback_opened_at"/></basic>
      <basic name="claimedBy"><column name="claimed_by"/></basic>
      <basic name="claimLapsesAtMillis"><column name="claim_lapses_at"/></basic>
      <basic name="unansweredCalls"><column name="unanswered_calls"/></basic>
      <basic name="lastUnansweredAtMillis"><column name="last_unanswered_at"/></basic>
    </attributes>
  </embeddable>
</entity-mappings>
