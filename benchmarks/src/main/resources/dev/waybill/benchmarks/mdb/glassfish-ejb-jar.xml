<?xml version="1.0" encoding="UTF-8"?>
<glassfish-ejb-jar>
  <enterprise-beans>
    <ejb>
      <ejb-name>Measured</ejb-name>
      <mdb-resource-adapter><resource-adapter-mid>%s</resource-adapter-mid></mdb-resource-adapter>
    </ejb>
  </enterprise-beans>
</glassfish-ejb-jar>
