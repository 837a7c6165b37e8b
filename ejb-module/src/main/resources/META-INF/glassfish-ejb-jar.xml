<?xml version="1.0" encoding="UTF-8"?>
<!-- Binds the MDBs to the adapter inside waybill.ear. A WAR ignores this file and has its own. -->
<glassfish-ejb-jar>
  <enterprise-beans>
    <ejb>
      <ejb-name>HealthHostListener</ejb-name>
      <mdb-resource-adapter><resource-adapter-mid>waybill#waybill</resource-adapter-mid></mdb-resource-adapter>
    </ejb>
    <ejb>
      <ejb-name>RetirementHostListener</ejb-name>
      <mdb-resource-adapter><resource-adapter-mid>waybill#waybill</resource-adapter-mid></mdb-resource-adapter>
    </ejb>
    <ejb>
      <ejb-name>AnswerListener</ejb-name>
      <mdb-resource-adapter><resource-adapter-mid>waybill#waybill</resource-adapter-mid></mdb-resource-adapter>
    </ejb>
    <ejb>
      <ejb-name>DeadLetterListener</ejb-name>
      <mdb-resource-adapter><resource-adapter-mid>waybill#waybill</resource-adapter-mid></mdb-resource-adapter>
    </ejb>
  </enterprise-beans>
</glassfish-ejb-jar>
