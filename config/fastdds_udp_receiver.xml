<?xml version="1.0" encoding="UTF-8"?>
<!-- For a process that reads images from a camera on Fast DDS's defaults. That camera's shared memory is too small for
     a frame, so this takes UDP instead, with a buffer that holds one. Needs net.core.rmem_max of that size or more.
     The nodes choose it themselves. Do not export it: on Humble it reaches the network under ROS_LOCALHOST_ONLY. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_udp</transport_id>
      <type>UDPv4</type>
      <receiveBufferSize>4194304</receiveBufferSize>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="udp_receiver" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>large_udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
</profiles>
