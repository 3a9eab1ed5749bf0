<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <!-- The cloud of some random scenarios. -->
  <zone id="cloud" routing="Full">
    <cluster id="box" prefix="box-" suffix="" radical="0-2" speed="2Gf" core="4" bw="4MBps" lat="100ms" router_id="door"
             sharing_policy="SPLITDUPLEX" bb_bw="6MBps" bb_lat="50ms">
      <prop id="wattage_per_state" value="50:80:180"/>
    </cluster>
  </zone>
</platform>
