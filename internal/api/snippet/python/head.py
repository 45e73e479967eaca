#!/usr/bin/env python3
"""Prints every record of one list as JSON Lines. Written by netcapture; needs only requests.

Exit status: 0 if the list ended, 3 if records or fields are or may be missing, 1 if none could be read.
"""
import base64
import json
import os
import re
import sys
import time
from collections import namedtuple
from datetime import datetime, timezone
from html.parser import HTMLParser
from urllib.parse import parse_qsl, quote, unquote, urldefrag, urljoin, urlsplit

import requests

Carry = namedtuple("Carry", "into source part conversion")
Field = namedtuple("Field", "name label steps without line attribute trim is_array")
