<?xml version="1.0" encoding="UTF-8"?>
<!-- Binds the MDBs to the stand-alone adapter. The WAR for the EAR leaves this file out. -->
<glassfish-ejb-jar>
  <enterprise-beans>
    <ejb>
      <ejb-name>HealthHostListener</ejb-name>
      <mdb-resource-adapter><resource-adapter-mid>waybill</resource-adapter-mid></mdb-resource-adapter>
    </ejb>
    <ejb>
      <ejb-name>RetirementHostListener</ejb-name>
      <mdb-resource-adapter><resource-adapter-mid>waybill</resource-adapter-mid></mdb-resource-adapter>
    </ejb>
    <ejb>
      <ejb-name>AnswerListener</ejb-name>
      <mdb-resource-adapter><resource-adapter-mid>waybill</resource-adapter-mid></mdb-resource-adapter>
    </ejb>
    <ejb>
      <ejb-name>DeadLetterListener</ejb-name>
      <mdb-resource-adapter><resource-adapter-mid>waybill</resource-adapter-mid></mdb-resource-adapter>
    </ejb>
  </enterprise-beans>
</glassfish-ejb-jar>
