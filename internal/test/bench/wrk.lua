-- wrk's requests. The arguments are the kind of load, a seed, and a file of codes.
local kind, seed, sent = nil, nil, 0
local requests, codes = {}, nil

local function stranger()
  return string.format('10.%d.%d.%d', math.random(255), math.random(255), math.random(255))
end

-- The end of a request from each of 50,000 people, who have 400 browsers and come from 500 sites or from none.
local function people()
  local systems = {
    'Windows NT 10.0; Win64; x64', 'Macintosh; Intel Mac OS X 10_15_7', 'Linux; Android 10; K', 'X11; Linux x86_64',
  }
  local all = {}
  for n = 1, 50000 do
    local site = math.floor(500 ^ math.random()) -- a few sites bring most
    all[n] = string.format('X-Forwarded-For: %s\r\n%sUser-Agent: Mozilla/5.0 (%s) AppleWebKit/537.36 ' ..
      '(KHTML, like Gecko) Chrome/%d.0.0.0 Safari/537.36\r\n\r\n',
      stranger(), n % 3 == 0 and '' or string.format('Referer: https://site%d.example/\r\n', site),
      systems[math.random(#systems)], 40 + math.random(100))
  end
  return all
end

-- Four visits to each link. They are put together beforehand, as wrk could not otherwise keep up with nginx.
local function crowded(visits)
  local crowd, all = people(), {}
  for n = 1, 4 * #visits do
    all[n] = visits[n % #visits + 1]:sub(1, -3) .. crowd[math.random(#crowd)]
  end
  return all
end

local kinds = {
  -- A code from the file, evenly at random.
  visit = function()
    return requests[math.random(#requests)]
  end,
  -- The same, from the file's text, where each line has eight bytes.
  pick = function()
    local line = 8 * math.random(#codes / 8)
    return wrk.format('GET', '/s/' .. codes:sub(line - 7, line - 1))
  end,
  -- A code that no link has, from ever new addresses, so that no budget stops the scan.
  scan = function()
    wrk.headers['X-Forwarded-For'] = stranger()
    return wrk.format('GET', string.format('/s/%x_%x', math.random(2 ^ 30), math.random(2 ^ 30)))
  end,
  create = function()
    sent = sent + 1
    wrk.headers['Idempotency-Key'] = seed .. '-' .. sent
    return wrk.format('POST', '/v1/links', nil, string.format(
      '{"destination":"https://shop1.example/products/%d?utm_source=newsletter&utm_campaign=spring-%d"}',
      sent, sent % 500))
  end,
}

function init(args)
  kind, seed = kinds[args[1]], args[2]
  math.randomseed(tonumber(seed))
  if args[1] == 'pick' then
    codes = io.open(args[3]):read('*a')
    return
  end
  for code in io.lines(args[3]) do
    wrk.path = '/s/' .. code
    requests[#requests + 1] = wrk.format()
  end
  if args[1] == 'crowd' then
    kind, requests = kinds.visit, crowded(requests)
  end
  if #requests == 1 then
    -- With no function of ours to call, wrk sends one fixed request, and is less likely to be the limit.
    request = nil
  end
end

function request()
  return kind()
end

function done(summary)
  local e = summary.errors
  print(string.format('{"answers":%d,"micros":%d,"refused":%d,"broken":%d}',
    summary.requests, summary.duration, e.status, e.connect + e.read + e.write + e.timeout))
end
