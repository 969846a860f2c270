<?xml version="1.0" encoding="UTF-8"?>
<model>
<point name="a" positionX="0" positionY="0" vehicleOrientationAngle="NaN"><property name="vda5050:mapId" value="m"/></point>
<point name="b" xPosition="4000" yPosition="0" vehicleOrientationAngle="90"/>
<path name="p" sourcePoint="a" destinationPoint="b" length="4000" maxVelocity="1000" maxReverseVelocity="500" locked="true">
<peripheralOperation name="open" locationName="l" completionRequired="true"/><property name="vda5050:orientationForward" value="90"/></path>
<locationType name="t"><allowedOperation name="pick"/></locationType>
<location name="l" type="t"><link point="a"/><link point="b"><allowedOperation name="drop"/></link></location>
<block name="k" type="SAME_DIRECTION_ONLY"><member name="l"/><member name="p"/></block>
</model>
